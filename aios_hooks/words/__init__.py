"""Every way of comparing words: stems, keywords, sentences, duplicates and retired facts."""
