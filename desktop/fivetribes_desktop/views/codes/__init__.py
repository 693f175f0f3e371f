"""The stock views of algorithms that learn codes for rows."""
