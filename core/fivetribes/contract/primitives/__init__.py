"""What kernels of several families are built from. A change here has every package compiled again."""
