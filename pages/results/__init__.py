"""What comes out: insights and exports."""
