"""Text, file formats, the tagger and its scores. Knows neither Streamlit nor SQL."""
