"""A frozen encoder, a small adapter and a CRF that find targets and their polarity."""
