//! PTX with holes.
