"""What pretrained networks see round each mark: it locates a specimen, and guides the edges."""
