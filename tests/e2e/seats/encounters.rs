//! Making matches of several seats, and encounters with the game.
