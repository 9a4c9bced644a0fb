"""Our own renders of pieces and tables, for training and for filming simulated games."""
