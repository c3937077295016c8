"""The messages of TensorFlow, of its plugin, and of the installers that fetch them."""
