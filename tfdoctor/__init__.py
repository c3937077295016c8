"""A doctor for TensorFlow on Apple GPUs."""

# Every start of the command runs this file, so it imports nothing, not even `typing`.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from tfdoctor.api.check import check
    from tfdoctor.api.compare import compare
    from tfdoctor.api.display import Report, ReportError
    from tfdoctor.api.envs import envs
    from tfdoctor.api.explain import explain
    from tfdoctor.api.fix import fix
    from tfdoctor.api.probe import probe, probe_model
    from tfdoctor.api.report import report
    from tfdoctor.records.errors import DoctorError

__version__ = "0.1.0"
__all__ = [
    "DoctorError",
    "Report",
    "ReportError",
    "__version__",
    "check",
    "compare",
    "envs",
    "explain",
    "fix",
    "probe",
    "probe_model",
    "report",
]

# Any other name is in the module of api/ that is named after it.
_HOMES = {
    "probe_model": "api.probe",
    "Report": "api.display",
    "ReportError": "api.display",
    "DoctorError": "records.errors",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        import importlib

        if name not in __all__:
            raise AttributeError(f"module 'tfdoctor' has no attribute {name!r}")
        home = _HOMES.get(name, f"api.{name}")
        return getattr(importlib.import_module(f"tfdoctor.{home}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
