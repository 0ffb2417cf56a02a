- id: ptx-check
  name: ptx-tools check
  description: Report what ptxas would refuse.
  entry: ptx-tools check
  language: python
  files: \.ptx$
- id: ptx-check-asm
  name: ptx-tools check-asm
  description: Check the inline PTX of CUDA C++, Rust and Python files.
  entry: ptx-tools check-asm
  language: python
  files: \.(cu|cuh|h|hpp|cc|cpp|rs|py)$
- id: ptx-fmt
  name: ptx-tools fmt
  description: Lay PTX files out anew.
  entry: ptx-tools fmt
  language: python
  files: \.ptx$
