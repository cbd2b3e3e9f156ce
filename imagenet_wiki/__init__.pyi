# The public names. Type checkers read this file, and so does lazy_loader in __init__.py.
from . import text as text
from .api.building import build as build
from .api.classifying import Classifier as Classifier
from .api.classifying import classify as classify
from .api.deciding import accept_above as accept_above
from .api.deciding import decide as decide
from .api.deciding import decide_from as decide_from
from .api.deciding import undo_decision as undo_decision
from .api.exporting import export as export
from .api.exporting import export_correspondences as export_correspondences
from .api.exporting import export_prompts as export_prompts
from .api.exporting import export_sheet as export_sheet
from .api.indexing import indexes as indexes
from .api.indexing import ingest as ingest
from .api.inspecting import diff as diff
from .api.inspecting import evaluate as evaluate
from .api.inspecting import show as show
from .api.inspecting import status as status
from .api.rebuilding import rebuild as rebuild
from .dataset.publish import publish as publish
from .meaning.loading import load_classes as load_classes
from .support import Error as Error
from .text import plain_text as plain_text
from .workspace import open_workspace as open_workspace

__version__: str
