import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;

/**
 * Study A in one WEKA process. Usage: SMOTE_JAR THREADS FILE
 *
 * WEKA's own cross-validation uses one core. Here each fold is filtered once, and the fits are shared among the threads,
 * the slowest first. It prints the cells as JSON, filter by filter, in the order of equal_work.py.
 */
public class WekaPeer {
    static final int FOLDS = 10;
    static final String[] FILTERS = {"", "SpreadSubsample -M 1", "SMOTE -P 200"};
    static final String[] CLASSIFIERS = {
        "functions.MultilayerPerceptron", "functions.SMO", "lazy.IBk", "trees.J48", "bayes.NaiveBayes"
    };

    public static void main(String[] arguments) throws Exception {
        Instances data = new Instances(Files.newBufferedReader(Path.of(arguments[2])));
        data.setClassIndex(data.numAttributes() - 1);
        WekaOracle.loadOld(arguments[0]);
        ExecutorService threads = Executors.newFixedThreadPool(Integer.parseInt(arguments[1]));
        try {
            System.out.println(study(data, threads));
        } finally {
            threads.shutdownNow();
        }
    }

    static String study(Instances data, ExecutorService threads) throws Exception {
        Random random = new Random(1);
        data.randomize(random);
        data.stratify(FOLDS);
        Instances[] tests = new Instances[FOLDS];
        Future<?>[][] trains = new Future<?>[FILTERS.length][FOLDS];
        for (int fold = 0; fold < FOLDS; fold++) {
            Instances train = data.trainCV(FOLDS, fold, random);
            tests[fold] = data.testCV(FOLDS, fold);
            for (int filter = 0; filter < FILTERS.length; filter++) {
                String line = "weka.filters.supervised.instance." + FILTERS[filter];
                boolean none = FILTERS[filter].isEmpty();
                trains[filter][fold] = threads.submit(() -> none ? train : WekaOracle.applied(line, train));
            }
        }
        Future<?>[][][] scores = new Future<?>[FILTERS.length][CLASSIFIERS.length][FOLDS];
        for (int classifier = 0; classifier < CLASSIFIERS.length; classifier++) {
            for (int filter = 0; filter < FILTERS.length; filter++) {
                for (int fold = 0; fold < FOLDS; fold++) {
                    String name = "weka.classifiers." + CLASSIFIERS[classifier];
                    Future<?> train = trains[filter][fold];
                    Instances test = tests[fold];
                    scores[filter][classifier][fold] = threads.submit(() -> scored(name, (Instances) train.get(), test));
                }
            }
        }
        StringJoiner cells = new StringJoiner(",", "[", "]");
        for (Future<?>[][] ofFilter : scores) {
            for (Future<?>[] ofCell : ofFilter) {
                cells.add(cell(data, tests, ofCell));
            }
        }
        return cells.toString();
    }

    static double[][] scored(String name, Instances train, Instances test) throws Exception {
        Classifier classifier = WekaOracle.trained(name, train);
        double[][] scores = new double[test.size()][];
        for (int row = 0; row < test.size(); row++) {
            scores[row] = classifier.distributionForInstance(test.get(row));
        }
        return scores;
    }

    static String cell(Instances data, Instances[] tests, Future<?>[] folds) throws Exception {
        Evaluation evaluation = new Evaluation(data);
        for (int fold = 0; fold < FOLDS; fold++) {
            double[][] scores = (double[][]) folds[fold].get();
            for (int row = 0; row < scores.length; row++) {
                evaluation.evaluateModelOnceAndRecordPrediction(scores[row], tests[fold].get(row));
            }
        }
        double[] areas = new double[data.numClasses()];
        Arrays.setAll(areas, evaluation::areaUnderROC);
        String confusion = Arrays.deepToString(evaluation.confusionMatrix());
        return "{\"confusion\": " + confusion + ", \"roc_auc\": " + Arrays.toString(areas) + "}";
    }
}
