"""The reader: a Gradio page for students and teachers, which is also the Space."""
