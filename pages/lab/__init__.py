"""The pages for researchers: experiments, translation and lexicons."""
