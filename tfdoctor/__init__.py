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
    from tfdoctor.api.model_probe import probe_model
    from tfdoctor.api.probe import probe
    from tfdoctor.api.report import report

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

_HOMES = {
    "check": "api.check",
    "compare": "api.compare",
    "envs": "api.envs",
    "explain": "api.explain",
    "fix": "api.fix",
    "probe": "api.probe",
    "probe_model": "api.model_probe",
    "report": "api.report",
    "Report": "api.display",
    "ReportError": "api.display",
    "DoctorError": "records.errors",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        import importlib

        if name not in _HOMES:
            raise AttributeError(f"module 'tfdoctor' has no attribute {name!r}")
        return getattr(importlib.import_module(f"tfdoctor.{_HOMES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
