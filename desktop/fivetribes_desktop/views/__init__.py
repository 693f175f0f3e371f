"""Live views: the base class, the stock views and parts to build others from."""
