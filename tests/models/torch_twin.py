"""Our transformer again, from PyTorch's own parts."""

import torch
from torch.nn import functional


def twin_of(weights):
    return {name: torch.tensor(w.data, requires_grad=True) for name, w in weights.items()}


def twin_loss(w, tokens, y):
    tokens = torch.as_tensor(tokens)
    is_word = tokens > 0
    X = functional.embedding(tokens, w["words"]) + w["positions"][: tokens.shape[1]]
    Q, K, V = (X @ w[name] for name in ("query", "key", "value"))
    X = X + functional.scaled_dot_product_attention(Q, K, V, attn_mask=is_word[:, None, :])
    X = X + functional.relu(X @ w["hidden"] + w["hidden_bias"]) @ w["back"]
    mean = (X * is_word[:, :, None]).sum(1) / is_word.sum(1, keepdim=True)
    return functional.cross_entropy(mean @ w["output"] + w["output_bias"], torch.as_tensor(y))


def twin_steps(w, batches, eta):
    adam = torch.optim.Adam(w.values(), lr=eta)
    for tokens, y in batches:
        adam.zero_grad()
        (loss := twin_loss(w, tokens, y)).backward()
        adam.step()
        yield loss.item()
