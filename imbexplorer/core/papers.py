"""Every work that the catalogue or a methods text cites. Projects store their keys."""

from .references import Reference

# fmt: off
# Remedies
BATISTA_2004 = Reference(
    "article", "Batista, G. E. A. P. A.; Prati, R. C.; Monard, M. C.", 2004,
    "A study of the behavior of several methods for balancing machine learning training data",
    "ACM SIGKDD Explorations Newsletter", "6", "20-29",
)
CHAWLA_2002 = Reference(
    "article", "Chawla, N. V.; Bowyer, K. W.; Hall, L. O.; Kegelmeyer, W. P.", 2002,
    "SMOTE: Synthetic minority over-sampling technique",
    "Journal of Artificial Intelligence Research", "16", "321-357",
)
CHEN_2004 = Reference(
    "techreport", "Chen, C.; Liaw, A.; Breiman, L.", 2004,
    "Using random forest to learn imbalanced data",
    "Department of Statistics, University of California, Berkeley", "666",
)
DOUZAS_2018 = Reference(
    "article", "Douzas, G.; Bacao, F.; Last, F.", 2018,
    "Improving imbalanced learning through a heuristic oversampling method based on k-means and SMOTE",
    "Information Sciences", "465", "1-20",
)
DRUMMOND_2003 = Reference(
    "inproceedings", "Drummond, C.; Holte, R. C.", 2003,
    "C4.5, class imbalance, and cost sensitivity: Why under-sampling beats over-sampling",
    "ICML Workshop on Learning from Imbalanced Datasets II",
)
ELKAN_2001 = Reference(
    "inproceedings", "Elkan, C.", 2001,
    "The foundations of cost-sensitive learning",
    "Proceedings of the 17th International Joint Conference on Artificial Intelligence", "", "973-978",
)
HAN_2005 = Reference(
    "inproceedings", "Han, H.; Wang, W.-Y.; Mao, B.-H.", 2005,
    "Borderline-SMOTE: A new over-sampling method in imbalanced data sets learning",
    "Advances in Intelligent Computing", "", "878-887", "Springer",
)
HART_1968 = Reference(
    "article", "Hart, P.", 1968,
    "The condensed nearest neighbor rule",
    "IEEE Transactions on Information Theory", "14", "515-516",
)
HE_2008 = Reference(
    "inproceedings", "He, H.; Bai, Y.; Garcia, E. A.; Li, S.", 2008,
    "ADASYN: Adaptive synthetic sampling approach for imbalanced learning",
    "IEEE International Joint Conference on Neural Networks", "", "1322-1328",
)
JIANG_2016 = Reference(
    "article", "Jiang, K.; Lu, J.; Xia, K.", 2016,
    "A novel algorithm for imbalance data classification based on genetic algorithm improved SMOTE",
    "Arabian Journal for Science and Engineering", "41", "3255-3266",
)
KING_2001 = Reference(
    "article", "King, G.; Zeng, L.", 2001,
    "Logistic regression in rare events data",
    "Political Analysis", "9", "137-163",
)
KUBAT_1997 = Reference(
    "inproceedings", "Kubat, M.; Matwin, S.", 1997,
    "Addressing the curse of imbalanced training sets: One-sided selection",
    "Proceedings of the 14th International Conference on Machine Learning", "", "179-186",
)
LAURIKKALA_2001 = Reference(
    "inproceedings", "Laurikkala, J.", 2001,
    "Improving identification of difficult small classes by balancing class distribution",
    "Conference on Artificial Intelligence in Medicine in Europe", "", "63-66", "Springer",
)
LIN_2017 = Reference(
    "article", "Lin, W.-C.; Tsai, C.-F.; Hu, Y.-H.; Jhang, J.-S.", 2017,
    "Clustering-based undersampling in class-imbalanced data",
    "Information Sciences", "409–410", "17-26",
)
LIU_2009 = Reference(
    "article", "Liu, X.-Y.; Wu, J.; Zhou, Z.-H.", 2009,
    "Exploratory undersampling for class-imbalance learning",
    "IEEE Transactions on Systems, Man, and Cybernetics, Part B", "39", "539-550",
)
LIU_2020 = Reference(
    "inproceedings", "Liu, Z.; Cao, W.; Gao, Z.; Bian, J.; Chen, H.; Chang, Y.; Liu, T.-Y.", 2020,
    "Self-paced ensemble for highly imbalanced massive data classification",
    "IEEE 36th International Conference on Data Engineering", "", "841-852",
)
MENARDI_2014 = Reference(
    "article", "Menardi, G.; Torelli, N.", 2014,
    "Training and assessing classification rules with imbalanced data",
    "Data Mining and Knowledge Discovery", "28", "92-122",
)
NGUYEN_2011 = Reference(
    "article", "Nguyen, H. M.; Cooper, E. W.; Kamei, K.", 2011,
    "Borderline over-sampling for imbalanced data classification",
    "International Journal of Knowledge Engineering and Soft Data Paradigms", "3", "4-21",
)
PLATT_1999 = Reference(
    "incollection", "Platt, J. C.", 1999,
    "Probabilistic outputs for support vector machines and comparisons to regularized likelihood methods",
    "Advances in Large Margin Classifiers", "", "61-74", "MIT Press",
)
SEIFFERT_2010 = Reference(
    "article", "Seiffert, C.; Khoshgoftaar, T. M.; Van Hulse, J.; Napolitano, A.", 2010,
    "RUSBoost: A hybrid approach to alleviating class imbalance",
    "IEEE Transactions on Systems, Man, and Cybernetics, Part A", "40", "185-197",
)
SHENG_2006 = Reference(
    "inproceedings", "Sheng, V. S.; Ling, C. X.", 2006,
    "Thresholding for making classifiers cost-sensitive",
    "Proceedings of the 21st National Conference on Artificial Intelligence", "", "476-481",
)
SMITH_2014 = Reference(
    "article", "Smith, M. R.; Martinez, T.; Giraud-Carrier, C.", 2014,
    "An instance level analysis of data complexity",
    "Machine Learning", "95", "225-256",
)
TING_2002 = Reference(
    "article", "Ting, K. M.", 2002,
    "An instance-weighting method to induce cost-sensitive trees",
    "IEEE Transactions on Knowledge and Data Engineering", "14", "659-665",
)
TOMEK_1976_EDITING = Reference(
    "article", "Tomek, I.", 1976,
    "An experiment with the edited nearest-neighbor rule",
    "IEEE Transactions on Systems, Man, and Cybernetics", "6", "448-452", letter="a",
)
TOMEK_1976_LINKS = Reference(
    "article", "Tomek, I.", 1976,
    "Two modifications of CNN",
    "IEEE Transactions on Systems, Man, and Cybernetics", "6", "769-772", letter="b",
)
WALLACE_2011 = Reference(
    "inproceedings", "Wallace, B. C.; Small, K.; Brodley, C. E.; Trikalinos, T. A.", 2011,
    "Class imbalance, redux",
    "IEEE International Conference on Data Mining", "", "754-763",
)
WILSON_1972 = Reference(
    "article", "Wilson, D. L.", 1972,
    "Asymptotic properties of nearest neighbor rules using edited data",
    "IEEE Transactions on Systems, Man, and Cybernetics", "2", "408-421",
)
ZADROZNY_2002 = Reference(
    "inproceedings", "Zadrozny, B.; Elkan, C.", 2002,
    "Transforming classifier scores into accurate multiclass probability estimates",
    "Proceedings of the 8th ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
    "", "694-699",
)
ZHANG_2003 = Reference(
    "inproceedings", "Zhang, J.; Mani, I.", 2003,
    "kNN approach to unbalanced data distributions: A case study involving information extraction",
    "ICML Workshop on Learning from Imbalanced Datasets II",
)

# Classifiers
AHA_1991 = Reference(
    "article", "Aha, D. W.; Kibler, D.; Albert, M. K.", 1991,
    "Instance-based learning algorithms",
    "Machine Learning", "6", "37-66",
)
BREIMAN_1984 = Reference(
    "book", "Breiman, L.; Friedman, J. H.; Olshen, R. A.; Stone, C. J.", 1984,
    "Classification and Regression Trees",
    "Wadsworth",
)
BREIMAN_2001 = Reference(
    "article", "Breiman, L.", 2001,
    "Random forests",
    "Machine Learning", "45", "5-32",
)
CORTES_1995 = Reference(
    "article", "Cortes, C.; Vapnik, V.", 1995,
    "Support-vector networks",
    "Machine Learning", "20", "273-297",
)
COVER_1967 = Reference(
    "article", "Cover, T. M.; Hart, P. E.", 1967,
    "Nearest neighbor pattern classification",
    "IEEE Transactions on Information Theory", "13", "21-27",
)
COX_1958 = Reference(
    "article", "Cox, D. R.", 1958,
    "The regression analysis of binary sequences",
    "Journal of the Royal Statistical Society, Series B", "20", "215-242",
)
FREUND_1997 = Reference(
    "article", "Freund, Y.; Schapire, R. E.", 1997,
    "A decision-theoretic generalization of on-line learning and an application to boosting",
    "Journal of Computer and System Sciences", "55", "119-139",
)
FRIEDMAN_2001 = Reference(
    "article", "Friedman, J. H.", 2001,
    "Greedy function approximation: A gradient boosting machine",
    "Annals of Statistics", "29", "1189-1232",
)
GEURTS_2006 = Reference(
    "article", "Geurts, P.; Ernst, D.; Wehenkel, L.", 2006,
    "Extremely randomized trees",
    "Machine Learning", "63", "3-42",
)
HOLTE_1993 = Reference(
    "article", "Holte, R. C.", 1993,
    "Very simple classification rules perform well on most commonly used datasets",
    "Machine Learning", "11", "63-90",
)
JOHN_1995 = Reference(
    "inproceedings", "John, G. H.; Langley, P.", 1995,
    "Estimating continuous distributions in Bayesian classifiers",
    "Proceedings of the 11th Conference on Uncertainty in Artificial Intelligence", "", "338-345",
)
LE_CESSIE_1992 = Reference(
    "article", "le Cessie, S.; van Houwelingen, J. C.", 1992,
    "Ridge estimators in logistic regression",
    "Applied Statistics", "41", "191-201",
)
PLATT_1998 = Reference(
    "incollection", "Platt, J. C.", 1998,
    "Fast training of support vector machines using sequential minimal optimization",
    "Advances in Kernel Methods: Support Vector Learning", "", "185-208", "MIT Press",
)
QUINLAN_1993 = Reference(
    "book", "Quinlan, J. R.", 1993,
    "C4.5: Programs for Machine Learning",
    "Morgan Kaufmann",
)
RUMELHART_1986 = Reference(
    "article", "Rumelhart, D. E.; Hinton, G. E.; Williams, R. J.", 1986,
    "Learning representations by back-propagating errors",
    "Nature", "323", "533-536",
)
TAX_2001 = Reference(
    "phdthesis", "Tax, D. M. J.", 2001,
    "One-class classification: Concept-learning in the absence of counter-examples",
    "Delft University of Technology",
)
ZHU_2009 = Reference(
    "article", "Zhu, J.; Zou, H.; Rosset, S.; Hastie, T.", 2009,
    "Multi-class AdaBoost",
    "Statistics and Its Interface", "2", "349-360",
)

# Tests
DEMSAR_2006 = Reference(
    "article", "Demšar, J.", 2006,
    "Statistical comparisons of classifiers over multiple data sets",
    "Journal of Machine Learning Research", "7", "1-30",
)
EFRON_1993 = Reference(
    "book", "Efron, B.; Tibshirani, R. J.", 1993,
    "An Introduction to the Bootstrap",
    "Chapman & Hall",
)
HOLM_1979 = Reference(
    "article", "Holm, S.", 1979,
    "A simple sequentially rejective multiple test procedure",
    "Scandinavian Journal of Statistics", "6", "65-70",
)
NADEAU_2003 = Reference(
    "article", "Nadeau, C.; Bengio, Y.", 2003,
    "Inference for the generalization error",
    "Machine Learning", "52", "239-281",
)
RAO_1988 = Reference(
    "article", "Rao, J. N. K.; Wu, C. F. J.", 1988,
    "Resampling inference with complex survey data",
    "Journal of the American Statistical Association", "83", "231-241",
)
WESTFALL_1993 = Reference(
    "book", "Westfall, P. H.; Young, S. S.", 1993,
    "Resampling-Based Multiple Testing: Examples and Methods for p-Value Adjustment",
    "Wiley",
)
WILCOXON_1945 = Reference(
    "article", "Wilcoxon, F.", 1945,
    "Individual comparisons by ranking methods",
    "Biometrics Bulletin", "1", "80-83",
)

# Software
CATBOOST = Reference(
    "inproceedings", "Prokhorenkova, L.; Gusev, G.; Vorobev, A.; Dorogush, A. V.; Gulin, A.", 2018,
    "CatBoost: Unbiased boosting with categorical features",
    "Advances in Neural Information Processing Systems", "31",
)
IMBALANCED_LEARN = Reference(
    "article", "Lemaître, G.; Nogueira, F.; Aridas, C. K.", 2017,
    "Imbalanced-learn: A Python toolbox to tackle the curse of imbalanced datasets in machine learning",
    "Journal of Machine Learning Research", "18(17)", "1-5",
)
LIBSVM = Reference(
    "article", "Chang, C.-C.; Lin, C.-J.", 2011,
    "LIBSVM: A library for support vector machines",
    "ACM Transactions on Intelligent Systems and Technology", "2", "27:1-27:27",
)
LIGHTGBM = Reference(
    "inproceedings", "Ke, G.; Meng, Q.; Finley, T.; Wang, T.; Chen, W.; Ma, W.; Ye, Q.; Liu, T.-Y.", 2017,
    "LightGBM: A highly efficient gradient boosting decision tree",
    "Advances in Neural Information Processing Systems", "30",
)
NUMPY = Reference(
    "article", "Harris, C. R.; Millman, K. J.; van der Walt, S. J.; others", 2020,
    "Array programming with NumPy",
    "Nature", "585", "357-362",
)
SCIKIT_LEARN = Reference(
    "article", "Pedregosa, F.; Varoquaux, G.; Gramfort, A.; others", 2011,
    "Scikit-learn: Machine learning in Python",
    "Journal of Machine Learning Research", "12", "2825-2830",
)
SCIPY = Reference(
    "article", "Virtanen, P.; Gommers, R.; Oliphant, T. E.; others", 2020,
    "SciPy 1.0: Fundamental algorithms for scientific computing in Python",
    "Nature Methods", "17", "261-272",
)
WEKA = Reference(
    "article", "Hall, M.; Frank, E.; Holmes, G.; Pfahringer, B.; Reutemann, P.; Witten, I. H.", 2009,
    "The WEKA data mining software: An update",
    "ACM SIGKDD Explorations Newsletter", "11", "10-18",
)
XGBOOST = Reference(
    "inproceedings", "Chen, T.; Guestrin, C.", 2016,
    "XGBoost: A scalable tree boosting system",
    "Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data Mining",
    "", "785-794",
)
# fmt: on

BY_KEY = {each.key: each for each in list(globals().values()) if isinstance(each, Reference)}
