"""The model interface, and what implements it: estimators, networks and ensembles."""
