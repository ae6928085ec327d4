mod kernels;
mod shapes;
mod stored;
