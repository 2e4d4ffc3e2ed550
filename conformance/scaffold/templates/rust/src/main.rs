//! Offers this crate's engines to the conformance harness.

mod canonical;
mod engine;
mod protocol;
mod rng;

use protocol::{run, serve};

fn main() -> std::io::Result<()> {
    // To add a suite, write its engine beside rng.rs, then list it here and in conformance.toml.
    serve(&[
        ("canonical", run::<canonical::Canonical>),
        ("rng", run::<rng::Rng>),
    ])
}
