//! Tables that friends fill by a code.
