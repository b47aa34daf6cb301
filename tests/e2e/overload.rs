//! A node that is asked for more than it can serve.
