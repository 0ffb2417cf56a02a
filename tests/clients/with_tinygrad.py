"""A few tinygrad programs beside numpy. Run it with DEV=CUDA:PTX."""
import numpy as np
from tinygrad import Device, Tensor

assert Device.DEFAULT == "CUDA"
a, b = np.random.default_rng(1).standard_normal((2, 64, 64), dtype=np.float32)
np.testing.assert_allclose((Tensor(a) @ Tensor(b)).numpy(), a @ b, atol=1e-4)
np.testing.assert_allclose(Tensor(a).softmax().numpy(), np.exp(a) / np.exp(a).sum(-1, keepdims=True), atol=1e-6)
np.testing.assert_array_equal(Tensor(a).argmax(1).numpy(), a.argmax(1))
np.testing.assert_allclose(Tensor(a).half().dot(Tensor(b).half(), dtype="float32").numpy(), a @ b, atol=0.05)
