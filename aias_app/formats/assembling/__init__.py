"""From what the readers yield to named curves on their images."""
