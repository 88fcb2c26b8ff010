"""What every layer uses: errors, limits, progress and compiled kernels."""
