"""What a game needs besides a referee: dealing, computer players, its typed form and its views."""
