from tooling import data_dictionary


def test_the_docs_list_the_tables_columns():
    is_current = data_dictionary.PATH.read_text(encoding="utf-8") == data_dictionary.markdown()
    assert is_current, "run: python -m tooling.data_dictionary"
