"""Views of how well any supervised model predicts."""
