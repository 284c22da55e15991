from types import SimpleNamespace

K = SimpleNamespace(
    c1=1,
    cm=1,
    active=1,
    damp=1,
    mirror=0,
    mean=0,
    tol=0.02,
    pn=1,
    lam=12,
    norm=2.0,
    fresh=0.3,
    pick=0.5,
    out=0.3,
    inn=1.0,
    grow=1.3,
    l1=0.5,
    decay=0.85,
    per=100,
    cascade=1,
    acts=None,
    more=0.3,
    gnorm=0,
)
K.split = 0.5
K.zero = 0
K.l2 = 1
K.cor = 10
