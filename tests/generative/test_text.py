import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from engine.classify.generative import NaiveBayes
from engine.classify.studies import messages
from engine.classify.studies.words import BAYES, LOGISTIC, count_words, fit_words
from engine.data import Dataset, load_dataset, read_table
from engine.errors import LabError


def corpus_of(texts, labels):
    frame = pd.DataFrame({"text": texts, "kind": labels})
    return count_words(Dataset.from_frame(frame, "kind", roles={"text": "text"}), "text")


def test_the_words_add_up_to_scikit_learns_probabilities():
    data, message = load_dataset("emails"), "FREE free lunch, zebra: click now!"
    models = fit_words(count_words(data, "text"), data.classes, alpha=0.5, l2=0.01)
    evidence = messages.weigh_message(models, message)
    assert evidence.counts == {"free": 2, "lunch": 1, "click": 1, "now": 1}
    assert evidence.unknown == ["zebra"]
    oracles = {BAYES: MultinomialNB(alpha=0.5), LOGISTIC: LogisticRegression(C=1 / 4, tol=1e-10)}
    for name, oracle in oracles.items():
        fitted = make_pipeline(CountVectorizer(), oracle).fit(data.frame["text"], data.y)
        assert expit(evidence.total(name)) == pytest.approx(fitted.predict_proba([message])[0, 1])


def test_an_unseen_word_rules_a_class_out_unless_smoothed():
    corpus = corpus_of(["win win win lunch", "win lunch lunch notes"], ["spam", "ham"])
    plain, smoothed = (fit_words(corpus, ["ham", "spam"], alpha=alpha) for alpha in (0, 1))
    assert messages.trap_message(plain) == "win notes"
    evidence = messages.compare_smoothing(plain, smoothed, "win win notes")
    assert evidence.total("No smoothing") == -np.inf
    assert evidence.total("Smoothed") == pytest.approx(np.log((4 / 2) ** 2 * (1 / 2)))


def test_other_rows_are_attributed_and_lend_no_words():
    texts = ["aa aa bb", "cc cc bb", "aa zz zz zz zz", "cc yy yy yy yy"]
    models = fit_words(corpus_of(texts, ["A", "C", "other", None]), ["A", "C"], words=3)
    assert sorted(models.words) == ["aa", "bb", "cc"]
    table = messages.attribute(models).numbers()
    assert table[["row", "label", BAYES]].to_numpy().tolist() == [
        [3, "other", "A"],
        [4, "(no label)", "C"],
    ]
    with pytest.raises(LabError, match="two labels"):
        fit_words(models.corpus, ["A"])


def test_invented_words_follow_the_model():
    data = load_dataset("emails")
    models = fit_words(count_words(data, "text"), data.classes)
    invented = messages.invent_messages(models, "spam", n=2000)
    assert invented.shares == pytest.approx(models.probabilities[1], abs=0.01)
    assert set(" ".join(invented.messages).split()) == set(models.words)


def test_the_disputed_federalist_papers_go_to_madison(reference):
    data = Dataset.from_frame(read_table(reference / "text/federalist.csv"), "author")
    corpus = count_words(data, "text")
    for words in (300, 1000):
        result = messages.attribute(fit_words(corpus, ["HAMILTON", "MADISON"], words))
        tally = result.tally(BAYES, data.classes.index("DISPUTED"))
        assert tally.tolist() == [0, 12]
    texts, authors = data.frame["text"], data.frame["author"]
    known = authors.isin(["HAMILTON", "MADISON"])
    every_word = make_pipeline(CountVectorizer(), NaiveBayes("multinomial"))
    verdicts = every_word.fit(texts[known], authors[known]).predict(texts[authors == "DISPUTED"])
    assert (verdicts == "MADISON").sum() == 2


def test_sms_spam(reference):
    frame = read_table(reference / "text/SMSSpamCollection")
    labels, texts = frame.iloc[:, 0], frame.iloc[:, 1]
    assert (len(frame), (labels == "spam").sum()) == (5574, 747)
    model = make_pipeline(CountVectorizer(max_features=3000), NaiveBayes("multinomial"))
    accuracy = cross_val_score(model, texts, labels, cv=5).mean()
    assert accuracy == pytest.approx(0.984, abs=0.002)  # which tied words are kept varies by CPU
    peer = make_pipeline(CountVectorizer(max_features=3000), MultinomialNB())
    assert accuracy == cross_val_score(peer, texts, labels, cv=5).mean()
    errors = fit_words(corpus_of(texts, labels), ["ham", "spam"], 300).errors
    assert max(errors.values()) < 0.04
