"""UNO-Guandan's scripted players. With no function card in the deck, each plays as in Guandan."""
