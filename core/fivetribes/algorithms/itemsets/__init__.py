"""Frequent itemsets and association rules: Apriori and FP-Growth. See docs/itemsets.md."""
