"""Other libraries' classes in the window."""


def test_a_library_class_is_added_and_run(classify, user, window):
    def pick(name, line=None):
        def answer(dialog):
            user.choose(dialog.classes, name)
            if line:
                user.type(dialog.line, "os.system")
                assert not dialog.ok.isEnabled()
                user.type(dialog.line, line)
            user.click(dialog.ok)

        return answer

    trees = "sklearn.ensemble.ExtraTreesClassifier:n_estimators=3"
    user.will_answer(pick("ExtraTreesClassifier (sklearn)", trees), pick("SMOTENC (imblearn)"))
    classify.classifiers.add_class.trigger()
    classify.remedies.add_class.trigger()
    user.settle()
    user.click(classify.start)
    user.settle()
    assert window.session.results.cell("imblearn.over_sampling.SMOTENC", trees).error is None

    window.show_tab("Resample")
    resample = window.tab("Resample")
    user.type(resample.editor.line, "imblearn.over_sampling.SMOTE:k_neighbors=3")
    user.settle()
    assert list(resample.editor.form.controls) == ["k_neighbors"] and resample.apply_button.isEnabled()
    assert not user.errors
