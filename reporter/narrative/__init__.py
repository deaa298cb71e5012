"""Stage 5: facts become a typed view for each section: which sentence, which rows, what order.

Views hold no words and no markup. A `Literal` stands for each choice of sentence.
"""
