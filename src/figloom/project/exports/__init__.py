"""What leaves a figure's folder."""
