import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.supervised.instance.SMOTE;
import weka.filters.supervised.instance.SpreadSubsample;

/** Study A in one WEKA process, with its defaults and the filters inside FilteredClassifier. Usage: FILE POSITIVE */
public class WekaPeer {
    static final String[] CLASSIFIERS = {
        "lazy.IBk", "functions.MultilayerPerceptron", "bayes.NaiveBayes", "functions.SMO", "trees.J48"
    };

    public static void main(String[] arguments) throws Exception {
        Instances data = DataSource.read(arguments[0]);
        data.setClassIndex(data.numAttributes() - 1);
        int positive = data.classAttribute().indexOfValue(arguments[1]);
        SpreadSubsample spread = new SpreadSubsample();
        spread.setDistributionSpread(1);
        SMOTE smote = new SMOTE();
        smote.setPercentage(200);
        StringJoiner cells = new StringJoiner(",", "[", "]");
        for (weka.filters.Filter filter : new weka.filters.Filter[] {null, spread, smote}) {
            for (String name : CLASSIFIERS) {
                Classifier classifier = Classifier.forName("weka.classifiers." + name, null);
                if (filter != null) {
                    FilteredClassifier filtered = new FilteredClassifier();
                    filtered.setFilter(filter);
                    filtered.setClassifier(classifier);
                    classifier = filtered;
                }
                Evaluation evaluation = new Evaluation(data);
                evaluation.crossValidateModel(classifier, data, 10, new Random(1));
                cells.add(String.format(Locale.ROOT, "{\"roc_auc\": %f}", evaluation.areaUnderROC(positive)));
            }
        }
        System.out.println(cells);
    }
}
