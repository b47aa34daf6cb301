//! Seats that leave a match which goes on.
