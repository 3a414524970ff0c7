import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.evaluation.NominalPrediction;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.Version;
import weka.filters.Filter;

/**
 * Answers record_weka.py. Each line in is ARFF, FILTERS, CLASSIFIER and "model" or nothing, between tabs; each line out
 * is JSON. The current WEKA has no SMOTE, so that of the 3.6 jar in the first argument runs in a loader of its own.
 */
public class WekaOracle {
    static final int FOLDS = 10, SEED = 1, ALL_ROWS = -1;
    static ClassLoader old;
    static final Map<Integer, Instances> filteredByFold = new HashMap<>();

    public static void main(String[] arguments) throws Exception {
        loadOld(arguments[0]);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        Instances data = null;
        String[] last = {"", ""};
        for (String line; (line = input.readLine()) != null; ) {
            String[] job = line.split("\t", -1);
            if (!job[0].equals(last[0])) {
                data = new Instances(Files.newBufferedReader(Path.of(job[0])));
                data.setClassIndex(data.numAttributes() - 1);
            }
            if (!job[0].equals(last[0]) || !job[1].equals(last[1])) {
                filteredByFold.clear();
            }
            last = job;
            String answer;
            try {
                answer = job[2].isEmpty() ? rows(filtered(data, job[1], ALL_ROWS)) : crossValidate(data, job[1], job[2]);
                if (!job[3].isEmpty()) {
                    answer += ", \"model\": " + encoded(trained(job[2], filtered(data, job[1], ALL_ROWS)).toString());
                }
            } catch (Exception error) {
                answer = "\"error\": " + encoded(String.valueOf(error.getCause() == null ? error : error.getCause()));
            }
            System.out.println("{\"weka\": \"" + Version.VERSION + "\", " + answer + "}");
        }
    }

    static void loadOld(String jar) throws Exception {
        old = new URLClassLoader(new URL[] {new File(jar).toURI().toURL()}, ClassLoader.getPlatformClassLoader());
    }

    /** The steps of Evaluation.crossValidateModel, with the filters applied to each training set. */
    static String crossValidate(Instances file, String filters, String classifier) throws Exception {
        Instances data = new Instances(file), numbered = new Instances(file);
        for (int row = 0; row < file.size(); row++) {
            numbered.get(row).setWeight(row); // Dealt alike, this copy tells which rows a fold tests.
        }
        Random random = new Random(SEED);
        data.randomize(random);
        data.stratify(FOLDS);
        numbered.randomize(new Random(SEED));
        numbered.stratify(FOLDS);
        Evaluation evaluation = new Evaluation(data);
        double[][] scores = new double[file.size()][];
        int[] predicted = new int[file.size()];
        int done = 0;
        for (int fold = 0; fold < FOLDS; fold++) {
            Instances train = data.trainCV(FOLDS, fold, random);
            evaluation.evaluateModel(trained(classifier, filtered(train, filters, fold)), data.testCV(FOLDS, fold));
            for (Instance row : numbered.testCV(FOLDS, fold)) {
                NominalPrediction prediction = (NominalPrediction) evaluation.predictions().get(done++);
                scores[(int) row.weight()] = prediction.distribution();
                predicted[(int) row.weight()] = Double.isNaN(prediction.predicted()) ? -1 : (int) prediction.predicted();
            }
        }
        return "\"confusion\": " + Arrays.deepToString(evaluation.confusionMatrix())
            + ", \"predicted\": " + Arrays.toString(predicted) + ", \"scores\": " + Arrays.deepToString(scores);
    }

    static Classifier trained(String line, Instances train) throws Exception {
        String[] words = Utils.splitOptions(line);
        Classifier classifier = AbstractClassifier.forName(words[0], Arrays.copyOfRange(words, 1, words.length));
        classifier.buildClassifier(new Instances(train));
        return classifier;
    }

    static Instances filtered(Instances data, String filters, int fold) throws Exception {
        if (!filters.isEmpty() && !filteredByFold.containsKey(fold)) {
            for (String line : filters.split(" \\+ ")) {
                data = applied(line, data);
            }
            filteredByFold.put(fold, data);
        }
        return filteredByFold.getOrDefault(fold, data);
    }

    static Instances applied(String line, Instances data) throws Exception {
        String[] words = Utils.splitOptions(line), options = Arrays.copyOfRange(words, 1, words.length);
        if (words[0].endsWith(".SMOTE")) {
            return oldFilter(words[0], options, data);
        }
        Filter filter = (Filter) Utils.forName(Filter.class, words[0], options);
        filter.setInputFormat(data);
        return Filter.useFilter(data, filter);
    }

    /** Rows cross over as arrays, since ARFF text would round them to six decimals. */
    static Instances oldFilter(String name, String[] options, Instances data) throws Exception {
        Class<?> table = old.loadClass("weka.core.Instances"), row = old.loadClass("weka.core.Instance");
        Class<?> filters = old.loadClass("weka.filters.Filter");
        Instances result = new Instances(data, 0);
        Object given = table.getConstructor(Reader.class).newInstance(new StringReader(result.toString()));
        table.getMethod("setClassIndex", int.class).invoke(given, data.classIndex());
        for (Instance each : data) {
            Object copy = row.getConstructor(double.class, double[].class).newInstance(each.weight(), each.toDoubleArray());
            table.getMethod("add", row).invoke(given, copy);
        }
        Object filter = old.loadClass(name).getConstructor().newInstance();
        filter.getClass().getMethod("setOptions", String[].class).invoke(filter, (Object) options);
        filters.getMethod("setInputFormat", table).invoke(filter, given);
        Object made = filters.getMethod("useFilter", table, filters).invoke(null, given, filter);
        for (int i = 0; i < (int) table.getMethod("numInstances").invoke(made); i++) {
            Object each = table.getMethod("instance", int.class).invoke(made, i);
            double weight = (double) row.getMethod("weight").invoke(each);
            result.add(new DenseInstance(weight, (double[]) row.getMethod("toDoubleArray").invoke(each)));
        }
        return result;
    }

    static String rows(Instances data) {
        double[][] values = data.stream().map(Instance::toDoubleArray).toArray(double[][]::new);
        double[] weights = data.stream().mapToDouble(Instance::weight).toArray();
        return "\"rows\": " + Arrays.deepToString(values) + ", \"weights\": " + Arrays.toString(weights);
    }

    static String encoded(String text) {
        return '"' + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)) + '"';
    }
}
