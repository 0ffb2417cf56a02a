//! What instructions do: their effects, and the types of their operands.
