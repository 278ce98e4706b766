//! Right programs are accepted and crashes are named, in each language and at each level alike.

mod idioms;
mod machine;
