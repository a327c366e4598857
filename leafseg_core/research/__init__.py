"""Never sent to the browser: data sources, synthetic scenes, training, evaluation and baselines."""
