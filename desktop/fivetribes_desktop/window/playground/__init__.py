"""The Playground page: points to paint, and algorithms that learn from them side by side."""
