import pandas as pd

from figloom.sources.tables.profile import profile


def models(count=2000):
    return pd.DataFrame(
        {
            "model": [f"{('resnet', 'vit', 'vit', 'swin')[n % 4]}_{n}" for n in range(count)],
            "task": [f"exam-subject_{n % 90}" if n % 100 else "zoology" for n in range(count)],
            "size": [224 if n % 2 else 100 + n % 60 for n in range(count)],
            "score": [{777: 99.5, 1234: 3.25}.get(n, 50 + n / 100) for n in range(count)],
        }
    )


def test_a_large_table_tells_its_kinds_its_commonest_values_and_its_extremes():
    told = profile(models())
    assert '"vit" ×1000' in told and "commonest 224 ×1000" in told
    assert '"zoology"' in told and all(f'"subject_{n}"' in told for n in range(90))
    assert "\nvit_777," in told and "\nvit_1234," in told
    assert len(told) < 2_500


def test_names_are_listed_once_for_several_tables():
    assert '"zoology"' not in profile(models(), [models()])
    assert '"zoology"' in profile(models(), [models(50).iloc[1:]])


def test_a_small_table_is_given_whole_and_one_of_words_alone_is_sampled():
    assert profile(models(30)).endswith(models(30).to_csv(index=False, float_format="%.8g"))
    assert "\nresnet_0\n" in profile(models()[["model"]])
