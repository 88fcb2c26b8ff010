"""One reader or writer for each file format. Nothing here touches the network."""
