"""Short scripts that show a fault with TensorFlow and NumPy alone. Each exits with 0 on a healthy GPU."""
