//! The integration tests of the harness, as one program so that they link once.

mod random_programs;
