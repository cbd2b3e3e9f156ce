# The public names. Type checkers read this file, and so does lazy_loader in __init__.py.
from .api import predict as predict
from .api import report as report
from .api import run as run
from .api import tune as tune
from .models.base import Model as Model
from .models.base import Scorer as Scorer
from .models.base import Task as Task
from .models.base import TextSettings as TextSettings
from .models.base import log_uniform as log_uniform
from .models.layers import UnitLength as UnitLength
from .predictions import ClassScore as ClassScore
from .predictions import Prediction as Prediction
from .reports import Result as Result
from .reports import ResultsPage as ResultsPage
from .runs.tuning import Best as Best
