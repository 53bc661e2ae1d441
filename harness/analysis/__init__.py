"""How a corpus's classes differ in language, and how scores differ by gender and age."""
