"""What a setting's errors would be at another budget, where they are plain noise.

pattern.py    decides whether they are
shape.py      how the noise is distributed, as it was measured
model.py      that noise, made larger or smaller, on the setting's true sizes
limits.py     what a criterion asks, and the forecast that is stored for it
chances.py    the chance that a fresh release meets a limit
outlook.py    the way in: forecasts for the criteria, and the curve for the chart
promise.py    from which size a limit is met today
"""
