"""The charts. `registry` describes each as a value from `specs`, and `drawing` draws those."""
